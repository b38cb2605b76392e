; The installer for one user, who needs no administrator. windows.py defines the names in capitals.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor ${COMPRESSOR}

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\NewsVol"
!define CLASSES "Software\Classes"
!define PROJECT "NewsVol.Project"
!define WINDOWED "$INSTDIR\newsvolw.exe"

Name "NewsVol"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\NewsVol"
InstallDirRegKey HKCU "${ENTRY}" "InstallLocation"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOWED}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; Windows will not let a running program be written to, nor replaced or removed.
!macro AwaitClosing PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close NewsVol first." /SD IDCANCEL IDCANCEL`
      Abort
    ${EndIf}
  ${Loop}
!macroend

Section "Install"
  !insertmacro AwaitClosing "${WINDOWED}"
  !insertmacro AwaitClosing "$INSTDIR\newsvol.exe"
  ; An earlier version's libraries must not be left among the new ones.
  ${If} ${FileExists} "$INSTDIR\Uninstall NewsVol.exe"
    ExecWait '"$INSTDIR\Uninstall NewsVol.exe" /S _?=$INSTDIR'
  ${EndIf}

  SetOutPath "$INSTDIR"
  File /r "${APP}\*"
  WriteUninstaller "$INSTDIR\Uninstall NewsVol.exe"
  ; The shortcut starts in this folder, and so would the dialog that saves a project.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\NewsVol.lnk" "${WINDOWED}"

  WriteRegStr HKCU "${CLASSES}\.newsvol" "" "${PROJECT}"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}" "" "NewsVol project"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}\DefaultIcon" "" "${WINDOWED},0"
  WriteRegStr HKCU "${CLASSES}\${PROJECT}\shell\open\command" "" '"${WINDOWED}" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${ENTRY}" "DisplayName" "NewsVol"
  WriteRegStr HKCU "${ENTRY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" "DisplayIcon" "${WINDOWED},0"
  WriteRegStr HKCU "${ENTRY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" "UninstallString" '"$INSTDIR\Uninstall NewsVol.exe"'
  WriteRegDWORD HKCU "${ENTRY}" "NoModify" 1
  WriteRegDWORD HKCU "${ENTRY}" "NoRepair" 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${ENTRY}" "EstimatedSize" $0
SectionEnd

Section "Uninstall"
  !insertmacro AwaitClosing "${WINDOWED}"
  !insertmacro AwaitClosing "$INSTDIR\newsvol.exe"
  !include "${REMOVAL}"
  Delete "$INSTDIR\Uninstall NewsVol.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\NewsVol.lnk"

  ReadRegStr $0 HKCU "${CLASSES}\.newsvol" ""
  ${If} $0 == "${PROJECT}"
    DeleteRegKey HKCU "${CLASSES}\.newsvol"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${PROJECT}"
  DeleteRegKey HKCU "${ENTRY}"
  ${RefreshShellIcons}
SectionEnd
